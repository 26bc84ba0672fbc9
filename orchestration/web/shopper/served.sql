-- The category to answer for: the one asked for, else dresses, else any that has a model.
SELECT
    coalesce($category::VARCHAR, first(category ORDER BY status = 'untrained', category <> 'dress', category), 'dress') AS category,
    max(body_model) AS body_model,
    EXISTS (FROM sources WHERE synthetic) AS synthetic
FROM served_models
