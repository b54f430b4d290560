-- Written by tests/freeze_results.py. Never edit it.
CREATE TABLE transactions AS
SELECT n AS basket_id, 'store ' || n % 2 AS store, item, upper(item) AS name, 2.5 AS price
FROM range(120) AS baskets (n),
    unnest([['tea', 'milk'], ['tea', 'milk', 'jam'], ['egg']][n % 3 + 1]) AS items (item);
CREATE SCHEMA mining;
CREATE TABLE mining.audit(reason VARCHAR, lines BIGINT);
INSERT INTO mining."audit" VALUES
('used', '240');
COMMENT ON table mining."audit" IS 'sqlminer: every input line, under exactly one reason';
CREATE TABLE mining.items(item VARCHAR, "label" VARCHAR, count BIGINT, support DOUBLE);
INSERT INTO mining."items" VALUES
('milk', 'milk', '80', '0.6666666666666666'),
('tea', 'tea', '80', '0.6666666666666666'),
('egg', 'egg', '40', '0.3333333333333333'),
('jam', 'jam', '40', '0.3333333333333333');
COMMENT ON table mining."items" IS 'sqlminer: every item seen, frequent or not';
CREATE TABLE mining.itemsets(itemset_id INTEGER, items VARCHAR[], size INTEGER, count BIGINT, support DOUBLE, is_closed BOOLEAN, is_maximal BOOLEAN, is_generator BOOLEAN);
INSERT INTO mining."itemsets" VALUES
('1', '[egg]', '1', '40', '0.3333333333333333', 'true', 'true', 'true'),
('2', '[jam]', '1', '40', '0.3333333333333333', 'false', 'false', 'true'),
('3', '[milk]', '1', '80', '0.6666666666666666', 'false', 'false', 'true'),
('4', '[tea]', '1', '80', '0.6666666666666666', 'false', 'false', 'true'),
('5', '[jam, milk]', '2', '40', '0.3333333333333333', 'false', 'false', 'false'),
('6', '[jam, tea]', '2', '40', '0.3333333333333333', 'false', 'false', 'false'),
('7', '[milk, tea]', '2', '80', '0.6666666666666666', 'true', 'false', 'false'),
('8', '[jam, milk, tea]', '3', '40', '0.3333333333333333', 'true', 'true', 'false');
COMMENT ON table mining."itemsets" IS 'sqlminer: one row per frequent itemset';
CREATE TABLE mining.levels(size INTEGER, candidates BIGINT, pruned BIGINT, frequent BIGINT, "seconds" DOUBLE);
INSERT INTO mining."levels" VALUES
('1', '4', '0', '4', '0.0036518079996312736'),
('2', '6', '0', '3', '0.029522327999984554'),
('3', '1', '0', '1', '0.02199609600029362');
COMMENT ON table mining."levels" IS 'sqlminer: the work of the search, by itemset size';
CREATE TABLE mining.run(format_version INTEGER, sqlminer_version VARCHAR, started_at TIMESTAMP, "seconds" DOUBLE, "source" VARCHAR, baskets BIGINT, min_count BIGINT, min_confidence DOUBLE, "options" VARCHAR, itemsets BIGINT, rules BIGINT, strategy VARCHAR, passes DOUBLE, approximate BOOLEAN);
INSERT INTO mining."run" VALUES
('1', '0.1.0', '2027-01-02 15:19:47.619049', '0.16491937637329102', 'transactions', '120', '5', '0.5', '{"source": "transactions", "basket": ["basket_id"], "item": ["item"], "layout": "transaction", "min_count": 5, "min_confidence": "1/2", "max_itemsets": 10000000, "max_rules": 20000000, "into": "mining", "cross_sell": 10}', '8', '12', 'apriori', '2.0', 'false');
COMMENT ON table mining."run" IS 'sqlminer: one row on how these results came about';
CREATE TABLE mining.stored_rules(rule_id INTEGER, antecedent VARCHAR[], consequent VARCHAR[], count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, baskets BIGINT, is_redundant BOOLEAN);
INSERT INTO mining."stored_rules" VALUES
('1', '[milk]', '[jam]', '40', '80', '40', '120', 'false'),
('2', '[jam]', '[milk]', '40', '40', '80', '120', 'false'),
('3', '[tea]', '[jam]', '40', '80', '40', '120', 'false'),
('4', '[jam]', '[tea]', '40', '40', '80', '120', 'false'),
('5', '[tea]', '[milk]', '80', '80', '80', '120', 'false'),
('6', '[milk]', '[tea]', '80', '80', '80', '120', 'false'),
('7', '[milk, tea]', '[jam]', '40', '80', '40', '120', 'true'),
('8', '[jam, tea]', '[milk]', '40', '40', '80', '120', 'true'),
('9', '[jam, milk]', '[tea]', '40', '40', '80', '120', 'true'),
('10', '[tea]', '[jam, milk]', '40', '80', '40', '120', 'false'),
('11', '[milk]', '[jam, tea]', '40', '80', '40', '120', 'false'),
('12', '[jam]', '[milk, tea]', '40', '40', '80', '120', 'false');
COMMENT ON table mining."stored_rules" IS 'sqlminer: the lists and counts behind the views on the rules; query rules instead';
CREATE VIEW mining.cross_sell AS SELECT item, rank, recommended, rule_id, confidence, lift FROM (SELECT *, row_number() OVER (PARTITION BY item ORDER BY confidence DESC, lift DESC, rule_id) AS rank FROM (SELECT antecedent[1] AS item, consequent[1] AS recommended, rule_id, (CAST(count AS DOUBLE) / "nullif"(antecedent_count, 0)) AS confidence, ((CAST(count AS DOUBLE) * baskets) / "nullif"((CAST(antecedent_count AS DOUBLE) * consequent_count), 0)) AS lift FROM stored_rules AS "stored" WHERE ((len(antecedent) = 1) AND (len(consequent) = 1))) AS pairs) AS ranked WHERE (rank <= 10);
COMMENT ON view mining."cross_sell" IS 'sqlminer: the best items to offer with each item';
CREATE VIEW mining.rule_items AS (SELECT rule_id, 'antecedent' AS side, unnest(antecedent) AS item FROM stored_rules AS "stored") UNION ALL (SELECT rule_id, 'consequent' AS side, unnest(consequent) AS item FROM stored_rules AS "stored");
COMMENT ON view mining."rule_items" IS 'sqlminer: one row per item of a rule';
CREATE VIEW mining.rule_measures AS WITH cells AS (SELECT rule_id, is_redundant, count, antecedent_count, consequent_count, baskets, CAST(count AS DOUBLE) AS a, CAST((antecedent_count - count) AS DOUBLE) AS b, CAST((consequent_count - count) AS DOUBLE) AS c, CAST((((baskets - antecedent_count) - consequent_count) + count) AS DOUBLE) AS d FROM stored_rules AS "stored"), tests AS (SELECT count, antecedent_count, consequent_count, baskets, count_star() AS rules FROM stored_rules AS "stored" GROUP BY count, antecedent_count, consequent_count, baskets), tested AS (SELECT count, antecedent_count, consequent_count, baskets, rules, CASE  WHEN (is_upper) THEN (tail) ELSE (1 - tail) END AS fisher_p FROM (SELECT *, CASE  WHEN ((least(a, b, c, d) < 0)) THEN (0) ELSE (exp(((((((((lgamma(((a + b) + 1)) + lgamma(((c + d) + 1))) + lgamma(((a + c) + 1))) + lgamma(((b + d) + 1))) - lgamma(((((a + b) + c) + d) + 1))) - lgamma((a + 1))) - lgamma((b + 1))) - lgamma((c + 1))) - lgamma((d + 1)))) * list_reduce(CAST("range"((steps - 1), -1, -1) AS DOUBLE[]), (lambda total, i: (1 + (((total * (b - i)) * (c - i)) / (((a + i) + 1) * ((d + i) + 1))))), CAST(1 AS DOUBLE))) END AS tail FROM (SELECT *, CAST(CASE  WHEN (((least(b, c) <= 0) OR (least(a, d) < 0))) THEN (0) ELSE least(b, c, (3 + ceil((60 / (slope + sqrt(((slope * slope) + (60 * bend)))))))) END AS BIGINT) AS steps FROM (SELECT *, ln(greatest((((a + 1) * (d + 1)) / greatest((b * c), 1)), 1)) AS slope, ((((1 / (greatest(b, 0) + 1)) + (1 / (greatest(c, 0) + 1))) + (0.5 / (a + 30))) + (0.5 / (d + 30))) AS bend FROM (SELECT count, antecedent_count, consequent_count, baskets, rules, is_upper, CASE  WHEN (is_upper) THEN (both_sides) ELSE (only_left + 1) END AS a, CASE  WHEN (is_upper) THEN (only_left) ELSE (both_sides - 1) END AS b, CASE  WHEN (is_upper) THEN (only_right) ELSE (neither - 1) END AS c, CASE  WHEN (is_upper) THEN (neither) ELSE (only_right + 1) END AS d FROM (SELECT *, CAST(count AS DOUBLE) AS both_sides, CAST((antecedent_count - count) AS DOUBLE) AS only_left, CAST((consequent_count - count) AS DOUBLE) AS only_right, CAST((((baskets - antecedent_count) - consequent_count) + count) AS DOUBLE) AS neither, ((CAST(count AS DOUBLE) * baskets) > (CAST(antecedent_count AS DOUBLE) * consequent_count)) AS is_upper FROM tests) AS observed) AS oriented) AS shaped) AS bounded) AS summed), adjusted AS (SELECT count, antecedent_count, consequent_count, baskets, fisher_p, least(1, min(((fisher_p * 12) / place)) OVER (ORDER BY place DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS adjusted_p FROM (SELECT *, CAST(sum(rules) OVER (ORDER BY fisher_p ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS place FROM tested) AS ranked) SELECT rule_id, ((a + b) / cells.baskets) AS coverage, (a / ((a + b) + c)) AS jaccard, (a / sqrt(((a + b) * (a + c)))) AS cosine, (((a / (a + b)) + (a / (a + c))) / 2) AS kulczynski, (abs((b - c)) / ((a + b) + c)) AS imbalance, (((a * d) - (b * c)) / "nullif"(greatest((a * (c + d)), (c * (a + b))), 0)) AS zhang, (((a * d) - (b * c)) / "nullif"(((a + b) * (b + d)), 0)) AS certainty, ((((a * d) - (b * c)) / (a + b)) / cells.baskets) AS added_value, CASE  WHEN (((b * c) > 0)) THEN (((a * d) / (b * c))) WHEN ((d > 0)) THEN (CAST('infinity' AS DOUBLE)) ELSE NULL END AS odds_ratio, (((a * d) - (b * c)) / "nullif"(sqrt(((((a + b) * (c + d)) * (a + c)) * (b + d))), 0)) AS phi, (((cells.baskets * ((a * d) - (b * c))) * ((a * d) - (b * c))) / "nullif"(((((a + b) * (c + d)) * (a + c)) * (b + d)), 0)) AS chi_squared, adjusted.fisher_p, adjusted.adjusted_p, (((a + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 2)) - (CAST(1.959963984540054 AS DOUBLE) * sqrt((((a * b) / (a + b)) + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 4))))) / ((a + b) + (CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)))) AS confidence_low, CASE  WHEN ((b = 0)) THEN (1) ELSE (((a + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 2)) + (CAST(1.959963984540054 AS DOUBLE) * sqrt((((a * b) / (a + b)) + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 4))))) / ((a + b) + (CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)))) END AS confidence_high, is_redundant FROM (cells LEFT JOIN adjusted ON (((cells.count = adjusted.count) AND (cells.antecedent_count = adjusted.antecedent_count) AND (cells.consequent_count = adjusted.consequent_count) AND (cells.baskets = adjusted.baskets))));
COMMENT ON view mining."rule_measures" IS 'sqlminer: further measures of each rule; NULL where one is undefined';
CREATE VIEW mining.rules AS SELECT rule_id, antecedent, consequent, (((('{' || array_to_string(antecedent, ', ')) || '} => {') || array_to_string(consequent, ', ')) || '}') AS "rule", count, antecedent_count, consequent_count, (CAST(count AS DOUBLE) / "nullif"(baskets, 0)) AS support, (CAST(count AS DOUBLE) / "nullif"(antecedent_count, 0)) AS confidence, ((CAST(count AS DOUBLE) * baskets) / "nullif"((CAST(antecedent_count AS DOUBLE) * consequent_count), 0)) AS lift, ((((CAST(count AS DOUBLE) * baskets) - (CAST(antecedent_count AS DOUBLE) * consequent_count)) / baskets) / baskets) AS leverage, CASE  WHEN ((count = antecedent_count)) THEN (CAST('infinity' AS DOUBLE)) ELSE ((CAST(antecedent_count AS DOUBLE) * (baskets - consequent_count)) / "nullif"((CAST((antecedent_count - count) AS DOUBLE) * baskets), 0)) END AS conviction FROM stored_rules AS "stored";
COMMENT ON view mining."rules" IS 'sqlminer: one row per association rule';
CREATE SCHEMA by_store;
CREATE TABLE by_store.audit(reason VARCHAR, lines BIGINT);
INSERT INTO by_store."audit" VALUES
('used', '240');
COMMENT ON table by_store."audit" IS 'sqlminer: every input line, under exactly one reason';
CREATE TABLE by_store.items(segment VARCHAR, item VARCHAR, "label" VARCHAR, count BIGINT, support DOUBLE);
INSERT INTO by_store."items" VALUES
('store 0', 'milk', 'MILK', '40', '0.6666666666666666'),
('store 0', 'tea', 'TEA', '40', '0.6666666666666666'),
('store 1', 'milk', 'MILK', '40', '0.6666666666666666'),
('store 1', 'tea', 'TEA', '40', '0.6666666666666666'),
('store 0', 'egg', 'EGG', '20', '0.3333333333333333'),
('store 0', 'jam', 'JAM', '20', '0.3333333333333333'),
('store 1', 'egg', 'EGG', '20', '0.3333333333333333'),
('store 1', 'jam', 'JAM', '20', '0.3333333333333333');
COMMENT ON table by_store."items" IS 'sqlminer: every item seen, frequent or not';
CREATE TABLE by_store.itemsets(itemset_id INTEGER, segment VARCHAR, items VARCHAR[], size INTEGER, count BIGINT, support DOUBLE, is_closed BOOLEAN, is_maximal BOOLEAN, is_generator BOOLEAN, "value" DOUBLE);
INSERT INTO by_store."itemsets" VALUES
('1', 'store 0', '[egg]', '1', '20', '0.3333333333333333', 'true', 'true', 'true', '50.0'),
('2', 'store 0', '[jam]', '1', '20', '0.3333333333333333', 'false', 'false', 'true', '50.0'),
('3', 'store 0', '[milk]', '1', '40', '0.6666666666666666', 'false', 'false', 'true', '100.0'),
('4', 'store 0', '[tea]', '1', '40', '0.6666666666666666', 'false', 'false', 'true', '100.0'),
('5', 'store 0', '[jam, milk]', '2', '20', '0.3333333333333333', 'false', 'false', 'false', '100.0'),
('6', 'store 0', '[jam, tea]', '2', '20', '0.3333333333333333', 'false', 'false', 'false', '100.0'),
('7', 'store 0', '[milk, tea]', '2', '40', '0.6666666666666666', 'true', 'false', 'false', '200.0'),
('8', 'store 0', '[jam, milk, tea]', '3', '20', '0.3333333333333333', 'true', 'true', 'false', '150.0'),
('9', 'store 1', '[egg]', '1', '20', '0.3333333333333333', 'true', 'true', 'true', '50.0'),
('10', 'store 1', '[jam]', '1', '20', '0.3333333333333333', 'false', 'false', 'true', '50.0'),
('11', 'store 1', '[milk]', '1', '40', '0.6666666666666666', 'false', 'false', 'true', '100.0'),
('12', 'store 1', '[tea]', '1', '40', '0.6666666666666666', 'false', 'false', 'true', '100.0'),
('13', 'store 1', '[jam, milk]', '2', '20', '0.3333333333333333', 'false', 'false', 'false', '100.0'),
('14', 'store 1', '[jam, tea]', '2', '20', '0.3333333333333333', 'false', 'false', 'false', '100.0'),
('15', 'store 1', '[milk, tea]', '2', '40', '0.6666666666666666', 'true', 'false', 'false', '200.0'),
('16', 'store 1', '[jam, milk, tea]', '3', '20', '0.3333333333333333', 'true', 'true', 'false', '150.0');
COMMENT ON table by_store."itemsets" IS 'sqlminer: one row per frequent itemset';
CREATE TABLE by_store.levels(size INTEGER, candidates BIGINT, pruned BIGINT, frequent BIGINT, "seconds" DOUBLE);
INSERT INTO by_store."levels" VALUES
('1', '8', '0', '8', '0.0029008189994783606'),
('2', '12', '0', '6', '0.021405438000329013'),
('3', '2', '0', '2', '0.04312858199955372');
COMMENT ON table by_store."levels" IS 'sqlminer: the work of the search, by itemset size';
CREATE TABLE by_store.run(format_version INTEGER, sqlminer_version VARCHAR, started_at TIMESTAMP, "seconds" DOUBLE, "source" VARCHAR, baskets BIGINT, min_count BIGINT, min_confidence DOUBLE, "options" VARCHAR, itemsets BIGINT, rules BIGINT, strategy VARCHAR, passes DOUBLE, approximate BOOLEAN);
INSERT INTO by_store."run" VALUES
('1', '0.1.0', '2027-01-02 15:19:47.960196', '0.3859672546386719', 'transactions', '120', '5', '0.5', '{"source": "transactions", "basket": ["basket_id"], "item": ["item"], "layout": "transaction", "label": "name", "by": "store", "value": "price", "min_count": 5, "min_confidence": "1/2", "max_itemsets": 10000000, "max_rules": 20000000, "into": "by_store", "cross_sell": 10}', '16', '24', 'apriori', '2.0', 'false');
COMMENT ON table by_store."run" IS 'sqlminer: one row on how these results came about';
CREATE TABLE by_store.segments(segment VARCHAR, baskets BIGINT, min_count BIGINT);
INSERT INTO by_store."segments" VALUES
('store 0', '60', '5'),
('store 1', '60', '5');
COMMENT ON table by_store."segments" IS 'sqlminer: one row per value of --by';
CREATE TABLE by_store.stored_rules(rule_id INTEGER, segment VARCHAR, antecedent VARCHAR[], consequent VARCHAR[], caption VARCHAR, count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, baskets BIGINT, "value" DOUBLE, missed_value DOUBLE, is_redundant BOOLEAN);
INSERT INTO by_store."stored_rules" VALUES
('1', 'store 0', '[milk]', '[jam]', '{MILK} => {JAM}', '20', '40', '20', '60', '100.0', '50.0', 'false'),
('2', 'store 0', '[jam]', '[milk]', '{JAM} => {MILK}', '20', '20', '40', '60', '100.0', '0.0', 'false'),
('3', 'store 0', '[tea]', '[jam]', '{TEA} => {JAM}', '20', '40', '20', '60', '100.0', '50.0', 'false'),
('4', 'store 0', '[jam]', '[tea]', '{JAM} => {TEA}', '20', '20', '40', '60', '100.0', '0.0', 'false'),
('5', 'store 0', '[tea]', '[milk]', '{TEA} => {MILK}', '40', '40', '40', '60', '200.0', '0.0', 'false'),
('6', 'store 0', '[milk]', '[tea]', '{MILK} => {TEA}', '40', '40', '40', '60', '200.0', '0.0', 'false'),
('7', 'store 0', '[milk, tea]', '[jam]', '{MILK, TEA} => {JAM}', '20', '40', '20', '60', '150.0', '50.0', 'true'),
('8', 'store 0', '[jam, tea]', '[milk]', '{JAM, TEA} => {MILK}', '20', '20', '40', '60', '150.0', '0.0', 'true'),
('9', 'store 0', '[jam, milk]', '[tea]', '{JAM, MILK} => {TEA}', '20', '20', '40', '60', '150.0', '0.0', 'true'),
('10', 'store 0', '[tea]', '[jam, milk]', '{TEA} => {JAM, MILK}', '20', '40', '20', '60', '150.0', '100.0', 'false'),
('11', 'store 0', '[milk]', '[jam, tea]', '{MILK} => {JAM, TEA}', '20', '40', '20', '60', '150.0', '100.0', 'false'),
('12', 'store 0', '[jam]', '[milk, tea]', '{JAM} => {MILK, TEA}', '20', '20', '40', '60', '150.0', '0.0', 'false'),
('13', 'store 1', '[milk]', '[jam]', '{MILK} => {JAM}', '20', '40', '20', '60', '100.0', '50.0', 'false'),
('14', 'store 1', '[jam]', '[milk]', '{JAM} => {MILK}', '20', '20', '40', '60', '100.0', '0.0', 'false'),
('15', 'store 1', '[tea]', '[jam]', '{TEA} => {JAM}', '20', '40', '20', '60', '100.0', '50.0', 'false'),
('16', 'store 1', '[jam]', '[tea]', '{JAM} => {TEA}', '20', '20', '40', '60', '100.0', '0.0', 'false'),
('17', 'store 1', '[tea]', '[milk]', '{TEA} => {MILK}', '40', '40', '40', '60', '200.0', '0.0', 'false'),
('18', 'store 1', '[milk]', '[tea]', '{MILK} => {TEA}', '40', '40', '40', '60', '200.0', '0.0', 'false'),
('19', 'store 1', '[milk, tea]', '[jam]', '{MILK, TEA} => {JAM}', '20', '40', '20', '60', '150.0', '50.0', 'true'),
('20', 'store 1', '[jam, tea]', '[milk]', '{JAM, TEA} => {MILK}', '20', '20', '40', '60', '150.0', '0.0', 'true'),
('21', 'store 1', '[jam, milk]', '[tea]', '{JAM, MILK} => {TEA}', '20', '20', '40', '60', '150.0', '0.0', 'true'),
('22', 'store 1', '[tea]', '[jam, milk]', '{TEA} => {JAM, MILK}', '20', '40', '20', '60', '150.0', '100.0', 'false'),
('23', 'store 1', '[milk]', '[jam, tea]', '{MILK} => {JAM, TEA}', '20', '40', '20', '60', '150.0', '100.0', 'false'),
('24', 'store 1', '[jam]', '[milk, tea]', '{JAM} => {MILK, TEA}', '20', '20', '40', '60', '150.0', '0.0', 'false');
COMMENT ON table by_store."stored_rules" IS 'sqlminer: the lists and counts behind the views on the rules; query rules instead';
CREATE VIEW by_store.cross_sell AS SELECT segment, item, rank, recommended, rule_id, confidence, lift FROM (SELECT *, row_number() OVER (PARTITION BY segment, item ORDER BY confidence DESC, lift DESC, rule_id) AS rank FROM (SELECT segment, antecedent[1] AS item, consequent[1] AS recommended, rule_id, (CAST(count AS DOUBLE) / "nullif"(antecedent_count, 0)) AS confidence, ((CAST(count AS DOUBLE) * baskets) / "nullif"((CAST(antecedent_count AS DOUBLE) * consequent_count), 0)) AS lift FROM stored_rules AS "stored" WHERE ((len(antecedent) = 1) AND (len(consequent) = 1))) AS pairs) AS ranked WHERE (rank <= 10);
COMMENT ON view by_store."cross_sell" IS 'sqlminer: the best items to offer with each item';
CREATE VIEW by_store.rule_items AS (SELECT rule_id, segment, 'antecedent' AS side, unnest(antecedent) AS item FROM stored_rules AS "stored") UNION ALL (SELECT rule_id, segment, 'consequent' AS side, unnest(consequent) AS item FROM stored_rules AS "stored");
COMMENT ON view by_store."rule_items" IS 'sqlminer: one row per item of a rule';
CREATE VIEW by_store.rule_measures AS WITH cells AS (SELECT rule_id, segment, is_redundant, "value", missed_value, count, antecedent_count, consequent_count, baskets, CAST(count AS DOUBLE) AS a, CAST((antecedent_count - count) AS DOUBLE) AS b, CAST((consequent_count - count) AS DOUBLE) AS c, CAST((((baskets - antecedent_count) - consequent_count) + count) AS DOUBLE) AS d FROM stored_rules AS "stored"), tests AS (SELECT count, antecedent_count, consequent_count, baskets, count_star() AS rules FROM stored_rules AS "stored" GROUP BY count, antecedent_count, consequent_count, baskets), tested AS (SELECT count, antecedent_count, consequent_count, baskets, rules, CASE  WHEN (is_upper) THEN (tail) ELSE (1 - tail) END AS fisher_p FROM (SELECT *, CASE  WHEN ((least(a, b, c, d) < 0)) THEN (0) ELSE (exp(((((((((lgamma(((a + b) + 1)) + lgamma(((c + d) + 1))) + lgamma(((a + c) + 1))) + lgamma(((b + d) + 1))) - lgamma(((((a + b) + c) + d) + 1))) - lgamma((a + 1))) - lgamma((b + 1))) - lgamma((c + 1))) - lgamma((d + 1)))) * list_reduce(CAST("range"((steps - 1), -1, -1) AS DOUBLE[]), (lambda total, i: (1 + (((total * (b - i)) * (c - i)) / (((a + i) + 1) * ((d + i) + 1))))), CAST(1 AS DOUBLE))) END AS tail FROM (SELECT *, CAST(CASE  WHEN (((least(b, c) <= 0) OR (least(a, d) < 0))) THEN (0) ELSE least(b, c, (3 + ceil((60 / (slope + sqrt(((slope * slope) + (60 * bend)))))))) END AS BIGINT) AS steps FROM (SELECT *, ln(greatest((((a + 1) * (d + 1)) / greatest((b * c), 1)), 1)) AS slope, ((((1 / (greatest(b, 0) + 1)) + (1 / (greatest(c, 0) + 1))) + (0.5 / (a + 30))) + (0.5 / (d + 30))) AS bend FROM (SELECT count, antecedent_count, consequent_count, baskets, rules, is_upper, CASE  WHEN (is_upper) THEN (both_sides) ELSE (only_left + 1) END AS a, CASE  WHEN (is_upper) THEN (only_left) ELSE (both_sides - 1) END AS b, CASE  WHEN (is_upper) THEN (only_right) ELSE (neither - 1) END AS c, CASE  WHEN (is_upper) THEN (neither) ELSE (only_right + 1) END AS d FROM (SELECT *, CAST(count AS DOUBLE) AS both_sides, CAST((antecedent_count - count) AS DOUBLE) AS only_left, CAST((consequent_count - count) AS DOUBLE) AS only_right, CAST((((baskets - antecedent_count) - consequent_count) + count) AS DOUBLE) AS neither, ((CAST(count AS DOUBLE) * baskets) > (CAST(antecedent_count AS DOUBLE) * consequent_count)) AS is_upper FROM tests) AS observed) AS oriented) AS shaped) AS bounded) AS summed), adjusted AS (SELECT count, antecedent_count, consequent_count, baskets, fisher_p, least(1, min(((fisher_p * 24) / place)) OVER (ORDER BY place DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS adjusted_p FROM (SELECT *, CAST(sum(rules) OVER (ORDER BY fisher_p ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DOUBLE) AS place FROM tested) AS ranked) SELECT rule_id, segment, ((a + b) / cells.baskets) AS coverage, (a / ((a + b) + c)) AS jaccard, (a / sqrt(((a + b) * (a + c)))) AS cosine, (((a / (a + b)) + (a / (a + c))) / 2) AS kulczynski, (abs((b - c)) / ((a + b) + c)) AS imbalance, (((a * d) - (b * c)) / "nullif"(greatest((a * (c + d)), (c * (a + b))), 0)) AS zhang, (((a * d) - (b * c)) / "nullif"(((a + b) * (b + d)), 0)) AS certainty, ((((a * d) - (b * c)) / (a + b)) / cells.baskets) AS added_value, CASE  WHEN (((b * c) > 0)) THEN (((a * d) / (b * c))) WHEN ((d > 0)) THEN (CAST('infinity' AS DOUBLE)) ELSE NULL END AS odds_ratio, (((a * d) - (b * c)) / "nullif"(sqrt(((((a + b) * (c + d)) * (a + c)) * (b + d))), 0)) AS phi, (((cells.baskets * ((a * d) - (b * c))) * ((a * d) - (b * c))) / "nullif"(((((a + b) * (c + d)) * (a + c)) * (b + d)), 0)) AS chi_squared, adjusted.fisher_p, adjusted.adjusted_p, (((a + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 2)) - (CAST(1.959963984540054 AS DOUBLE) * sqrt((((a * b) / (a + b)) + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 4))))) / ((a + b) + (CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)))) AS confidence_low, CASE  WHEN ((b = 0)) THEN (1) ELSE (((a + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 2)) + (CAST(1.959963984540054 AS DOUBLE) * sqrt((((a * b) / (a + b)) + ((CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)) / 4))))) / ((a + b) + (CAST(1.959963984540054 AS DOUBLE) * CAST(1.959963984540054 AS DOUBLE)))) END AS confidence_high, is_redundant, "value", missed_value FROM (cells LEFT JOIN adjusted ON (((cells.count = adjusted.count) AND (cells.antecedent_count = adjusted.antecedent_count) AND (cells.consequent_count = adjusted.consequent_count) AND (cells.baskets = adjusted.baskets))));
COMMENT ON view by_store."rule_measures" IS 'sqlminer: further measures of each rule; NULL where one is undefined';
CREATE VIEW by_store.rules AS SELECT rule_id, segment, antecedent, consequent, caption AS "rule", count, antecedent_count, consequent_count, (CAST(count AS DOUBLE) / "nullif"(baskets, 0)) AS support, (CAST(count AS DOUBLE) / "nullif"(antecedent_count, 0)) AS confidence, ((CAST(count AS DOUBLE) * baskets) / "nullif"((CAST(antecedent_count AS DOUBLE) * consequent_count), 0)) AS lift, ((((CAST(count AS DOUBLE) * baskets) - (CAST(antecedent_count AS DOUBLE) * consequent_count)) / baskets) / baskets) AS leverage, CASE  WHEN ((count = antecedent_count)) THEN (CAST('infinity' AS DOUBLE)) ELSE ((CAST(antecedent_count AS DOUBLE) * (baskets - consequent_count)) / "nullif"((CAST((antecedent_count - count) AS DOUBLE) * baskets), 0)) END AS conviction FROM stored_rules AS "stored";
COMMENT ON view by_store."rules" IS 'sqlminer: one row per association rule';
