SELECT found.* EXCLUDE (place), source_key, brand, colour, price, currency
FROM (
    SELECT *, row_number() OVER () AS place
    FROM recommend(
        $height, $bust, $waist, $hips, $category, top := $top, source := $source, betas := $betas,
        weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape, girth_sd := $girth_sd
    )
) AS found
JOIN garments USING (garment_id)
ORDER BY place
