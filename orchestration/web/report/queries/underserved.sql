-- The groups of bodies that find the least in their size, weighted by how many they are.
SELECT category, hips_from_cm, sum(population_share) AS share_of_bodies,
    weighted_avg(share_in_her_size, population_share) AS in_her_size,
    weighted_avg(share_unavailable, population_share) AS unavailable
FROM underserved_bodies
GROUP BY category, hips_from_cm
HAVING unavailable > in_her_size AND share_of_bodies >= 0.01
ORDER BY share_of_bodies * unavailable DESC, category, hips_from_cm
LIMIT 10
