SELECT
    coalesce(list(attribute ORDER BY rank) FILTER (suitable), []) AS suitable,
    coalesce(list(attribute ORDER BY rank) FILTER (NOT suitable), []) AS unsuitable,
    (SELECT warning FROM dressform_body($height, $bust, $waist, $hips, $category, $betas)) AS warning
FROM explain_body($height, $bust, $waist, $hips, $category, betas := $betas)
