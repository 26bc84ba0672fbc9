-- The front of each of these garments. It is a catalogue photo: no copy of it shows a wearer.
SELECT garment_id, arg_min(duplicate_group, (view IS DISTINCT FROM 'front', origin)) AS sha256
FROM (
    FROM image_links JOIN images USING (image_id)
    QUALIFY bool_and(body_id IS NULL) OVER (PARTITION BY duplicate_group)
)
WHERE garment_id IN (SELECT unnest($garments::VARCHAR[]))
GROUP BY garment_id
