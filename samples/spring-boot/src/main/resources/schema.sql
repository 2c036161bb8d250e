CREATE TABLE IF NOT EXISTS best_customers (name text PRIMARY KEY, cents bigint NOT NULL);
