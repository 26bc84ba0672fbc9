CREATE MACRO garment_scores(
    height, bust, waist, hips, category, source := NULL, betas := NULL,
    weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
WITH her AS MATERIALIZED (FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd))
SELECT refused::VARCHAR AS garment_id, refused::FLOAT AS score
FROM dressform_refuse(coalesce((SELECT refusal FROM her), dressform_bad_request(category, source, betas), dressform_no_model(category)))
UNION ALL
SELECT served.garment_id, list_dot_product(served.embedding, body.embedding)
FROM dressform_served_garments AS served, dressform_vector((SELECT her FROM her), category, betas) AS body
WHERE served.category = category AND served.garment_id IN (
    SELECT sold.garment_id FROM dressform_womenswear() AS sold WHERE coalesce(sold.source = source::VARCHAR, sold.is_served)
);
COMMENT ON MACRO TABLE garment_scores IS
    'Gives garment_id, score: how well every garment of the category suits a body, worn or not; higher suits better. The body is as in body_estimate, and betas := adds a fitted shape. Garments are of served sources, unless source := names one.';
