SELECT garment_id
FROM garment_scores(
    $height, $bust, $waist, $hips, $category, betas := $betas,
    weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape, girth_sd := $girth_sd
)
ORDER BY score DESC, garment_id
