SELECT $category AS category, shape_type, shape_name, round(probability, 3) AS probability
FROM (SELECT unnest($types) AS shape_type, unnest($posteriors) AS probability)
JOIN shape_centres USING (shape_type)
ORDER BY probability DESC, shape_type
