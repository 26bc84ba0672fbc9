SELECT found.* EXCLUDE (place), brand, colour, price, currency
FROM (
    SELECT *, row_number() OVER () AS place
    FROM recommend($height, $bust, $waist, $hips, $category, top := $top, source := $source, betas := $betas)
) AS found
JOIN garments USING (garment_id)
ORDER BY place
