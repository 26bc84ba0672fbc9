FROM recommend(
    $height, $bust, $waist, $hips, $category, top := $top, source := $source, betas := $betas,
    weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape, girth_sd := $girth_sd
)
