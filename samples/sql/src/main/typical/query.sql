-- The script apus runs this once after a build, to record the classes that a usual query loads.
SELECT UPPER(c.name) AS name, c.address.city AS city, COUNT(*) AS orders, COUNT(DISTINCT o."day") AS days,
       AVG(o.id) AS middle, SUM(CASE WHEN o.paid THEN o.amount ELSE 0 END) AS paid, MAX(o.placed) AS latest
FROM orders o LEFT JOIN customers c ON o.customer = c.id
WHERE o.amount > 1 AND o.customer IN (SELECT id FROM customers WHERE name LIKE '%a%' OR id + 1 > 2)
GROUP BY c.name, c.address.city
HAVING COUNT(*) > 0
ORDER BY paid DESC
LIMIT 10;
