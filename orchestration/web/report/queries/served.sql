SELECT category, method, status, note, validation_auc, control_auc FROM served_models ORDER BY category
