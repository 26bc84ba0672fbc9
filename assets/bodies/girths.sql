-- The estimated girths of everybody of whom anything is known, and what else her mesh must meet.
-- A mesh from pictures is fitted again only if she stated something that that fit could not use.
-- A joint fit to her pictures has already used her weight and navel, so they are not counted again.
WITH facts AS (
    SELECT body_id, height_cm, betas AS pictured_betas, bra_band || coalesce(cup, '') AS bra, stated_shape, usual_cm,
        betas IS NOT NULL AND $method = 'joint' AS is_joint,
        betas IS NULL OR is_joint AND coalesce(bra, stated_shape, usual_cm[1]::VARCHAR) IS NOT NULL AS needs_mesh,
        coalesce(height_cm, fitted_height_cm) AS known_height,
        if(is_joint, NULL, weight_kg) AS known_weight,
        if(is_joint, NULL, navel_cm) AS known_navel,
        coalesce(bust_cm, fitted_bust_cm) AS known_bust,
        coalesce(waist_cm, $waist_per_navel * known_navel, fitted_waist_cm) AS known_waist,
        coalesce(hips_cm, fitted_hips_cm) AS known_hips,
        [
            if(bust_cm IS NULL, fitted_bust_sd_cm, NULL),
            if(waist_cm IS NULL, coalesce($waist_sd * known_navel, fitted_waist_sd_cm), NULL),
            if(hips_cm IS NULL, fitted_hips_sd_cm, NULL)
        ] AS known_sd,
        coalesce(known_bust, known_waist, known_hips, known_weight, bra_band, usual_cm[1]) IS NOT NULL AS has_size
    FROM people
    LEFT JOIN from_pictures USING (body_id)
    LEFT JOIN usual_sizes USING (source, usual_size)
    WHERE has_size OR known_height IS NOT NULL
)
SELECT body_id, has_size, needs_mesh, pictured_betas,
    facts.height_cm AS height, known_weight AS weight, known_navel AS navel,
    estimate.bust_cm AS bust, estimate.waist_cm AS waist, estimate.hips_cm AS hips, estimate.covariance,
    estimate.cup_inches
FROM facts, dressform_shopper(
    coalesce(known_height, $median_height), known_bust, known_waist, known_hips, known_weight, facts.bra,
    stated_shape, known_sd, usual_cm, additions := 0
) AS estimate
ORDER BY body_id
