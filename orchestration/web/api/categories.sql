-- The categories in which a served source has a garment on offer, for the form.
SELECT category, heading, EXISTS (FROM sources WHERE synthetic) AS synthetic
FROM categories
WHERE category IN (
    SELECT category
    FROM garments JOIN sources USING (source)
    WHERE role = 'serve' AND active AND coalesce(audience, 'women') IN ('women', 'unisex')
)
ORDER BY position
