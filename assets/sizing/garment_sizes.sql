-- The sizes that the sources list, each with the system of its label.
SELECT listed_sizes.* REPLACE (coalesce(listed_sizes.length, labels.length) AS length),
    coalesce(named_system, if(kind = 'waist', 'waist', NULL), if(kind = 'one size', NULL, systems.size_system)) AS size_system
FROM listed_sizes
LEFT JOIN systems USING (garment_id)
LEFT JOIN labels ON labels.size = listed_sizes.size AND labels.size_system IS NOT DISTINCT FROM systems.size_system
