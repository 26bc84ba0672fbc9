SELECT shape_type, shape_name, people, height_cm, bust_cm, waist_cm, hips_cm
FROM shape_centres
QUALIFY row_number() OVER (ORDER BY people DESC, shape_type) <= 12
ORDER BY shape_type
