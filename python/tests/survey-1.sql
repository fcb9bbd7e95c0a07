PRAGMA application_id=1196576324;
PRAGMA user_version=1;
BEGIN TRANSACTION;
CREATE TABLE results (
        question TEXT NOT NULL, key TEXT NOT NULL, game TEXT NOT NULL,
        status TEXT, answer TEXT NOT NULL, error TEXT, outcome TEXT NOT NULL,
        seconds REAL NOT NULL, timeout REAL NOT NULL, memory INTEGER NOT NULL,
        PRIMARY KEY (question, key)
    );
INSERT INTO "results" VALUES('pattern()','0.77','0.77','proved','{"kind": "periodic", "formula": "if n == 0 then 0 else if n in {3, 6, 18, 39} then 3 else if n in {9, 21, 57} then 4 else if n == 28 then 5 else if n in {11, 22, 34, 70} then 6 else if n == 15 then 7 else [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7][n % 12]", "condition": null, "preperiod": 71, "period": 12, "saltus": 0, "reason": "the Guy\u2013Smith theorem, on the values up to 167"}',NULL,'settled',1.58144360029837116599e-02,0.5,1073741824);
INSERT INTO "results" VALUES('pattern()','5b4ca8bae7f8b31b5ba99926dfa0e9f0','Game(''osho'', b=6)','proved','{"kind": "periodic", "formula": "if n % 7 == 6 then 2 else n % 7 % 2", "condition": null, "preperiod": 0, "period": 7, "saltus": 0, "reason": "the amounts are the powers of 6"}',NULL,'settled',1.23188299767207354307e-03,0.5,1073741824);
INSERT INTO "results" VALUES('pattern()','0.6','0.6',NULL,'{}','TimeLimitError: no answer within the time limit of 0.5 s; no period, digit recurrence, steps or short expression fits the values or the outcomes of all 4096 positions up to n = 4095; the largest value is 126, first at n = 4074; 14 positions lose, the last at n = 408; no period is proved by the first 913536 heaps, where the budget ran out','open',5.03210168000805424526e-01,0.5,1073741824);
COMMIT;
