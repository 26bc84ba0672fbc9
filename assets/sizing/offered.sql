-- Up to $most of each category's garments that can be recommended, with the number of them all.
SELECT garment_id, category, count(*) OVER (PARTITION BY category) AS garments
FROM garments JOIN sources USING (source)
WHERE active AND in_stock IS NOT FALSE AND role = 'serve' AND coalesce(audience, 'women') NOT IN ('men', 'children')
QUALIFY row_number() OVER (PARTITION BY category ORDER BY md5(garment_id)) <= $most
