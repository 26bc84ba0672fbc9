FROM size_advice(
    $height, $bust, $waist, $hips, $category, source := $source,
    weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape, girth_sd := $girth_sd
)
