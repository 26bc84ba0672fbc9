-- Random wearers, from each body type in turn. Only their mannequins are shown.
SELECT body_id, body_type,
    features[1] AS height_cm, features[2] AS bust_cm, features[3] AS waist_cm, features[4] AS hips_cm
FROM body_types JOIN body_features USING (body_id)
WHERE category = $category
ORDER BY row_number() OVER (PARTITION BY body_type ORDER BY md5(body_id || $seed)), md5(body_id || $seed)
LIMIT greatest($count, 2)
