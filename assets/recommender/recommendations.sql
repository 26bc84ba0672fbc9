SELECT ranked.*, size, available
FROM ranked
JOIN bodies AS her USING (body_id)
LEFT JOIN served_sizes AS sizes ON sizes.garment_id = ranked.garment_id AND dressform_is_her_size(sizes, her)
