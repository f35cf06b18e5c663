-- Reads: requests.
-- Makes: them again, with every line of a visitor who asked for /robots.txt put down to a robot.
SELECT r.visitor, r.microseconds, r.page,
  CASE WHEN robot.visitor IS NULL THEN r.reason ELSE 'robot' END AS reason
FROM $requests AS r
LEFT JOIN (SELECT DISTINCT visitor FROM $requests WHERE asks_for_robots_txt) AS robot
  ON robot.visitor = r.visitor
