SELECT shape_from, count(*) AS bodies,
    median(fitted_bust_sd_cm) AS bust, median(fitted_waist_sd_cm) AS waist, median(fitted_hips_sd_cm) AS hips,
    count(*) FILTER (photos_contradict) AS contradicted
FROM bodies
GROUP BY ALL
ORDER BY bodies DESC, shape_from
