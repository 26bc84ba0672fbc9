CREATE MACRO dressform_womenswear() AS TABLE
SELECT garment.*, origin.role = 'serve' AS is_served
FROM dressform_garments AS garment JOIN dressform_sources AS origin ON origin.source = garment.source
WHERE coalesce(garment.audience, 'women') NOT IN ('men', 'children');
COMMENT ON MACRO TABLE dressform_womenswear IS 'Internal: the garments that are not men''s or children''s, and whether their source is served.';
