FROM body_estimate(
    $height, $bust, $waist, $hips,
    weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape, girth_sd := $girth_sd
)
