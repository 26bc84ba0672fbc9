SELECT
    coalesce(list(attribute ORDER BY rank) FILTER (suitable), []) AS suitable,
    coalesce(list(attribute ORDER BY rank) FILTER (NOT suitable), []) AS unsuitable,
    (
        SELECT warning FROM dressform_vector(
            (
                SELECT given
                FROM dressform_given_body($height, $bust, $waist, $hips, $weight, $bra, $usual_size, $shape, $girth_sd) AS given
            ),
            $category, $betas
        )
    ) AS warning
FROM explain_body(
    $height, $bust, $waist, $hips, $category, betas := $betas, shown := $top,
    weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape, girth_sd := $girth_sd
)
