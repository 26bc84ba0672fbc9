-- Each category's largest styles, ordered by the shape type that wears them most.
WITH clusters AS (
    SELECT category, style_cluster, min(exemplar_image_id) AS image_id, sum(photos) AS photos,
        arg_max(shape_type, (share, shape_type)) AS main_shape_type,
        list({'shape_type': shape_type, 'share': share, 'lift': lift, 'photos': photos}) AS cells
    FROM body_style_map
    GROUP BY category, style_cluster
    QUALIFY row_number() OVER (PARTITION BY category ORDER BY sum(photos) DESC, style_cluster) <= 8
)
SELECT category, cells, duplicate_group AS sha256, left(author, 80) AS author, left(licence, 40) AS licence
FROM clusters JOIN images USING (image_id)
ORDER BY category, main_shape_type, photos DESC, style_cluster
