SELECT category, method, scenario, split, metric, subset, value, low, high
FROM evaluation
WHERE is_current AND run IS NULL AND isfinite(value)
ORDER BY ALL
