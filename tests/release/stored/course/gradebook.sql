BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('662ae55fa4c246f3a07187c610575452','means',NULL,'');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('232d5275650e4fc8ab20d4edab86bd3b','check-update_mean','b80ec5c9eab440fe989acee9c1e33cbf','GradeCell');
INSERT INTO "base_cell" VALUES('96b7071c20134bc3a307db5ecd333e84','written-why','b80ec5c9eab440fe989acee9c1e33cbf','GradeCell');
INSERT INTO "base_cell" VALUES('7e4593bd3cff4b3298d165cf34a3e293','answer-update_mean','b80ec5c9eab440fe989acee9c1e33cbf','SolutionCell');
INSERT INTO "base_cell" VALUES('984bae4720b7460d9cc138ff21e4da34','written-why','b80ec5c9eab440fe989acee9c1e33cbf','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('0bc06e8132714759977f74e40c5a2482','ac683cbc51dc42f6a020c12e300f2af8','7e4593bd3cff4b3298d165cf34a3e293',NULL,NULL);
INSERT INTO "comment" VALUES('aaeacefbcf6749429278e7e0eca7a1cd','ac683cbc51dc42f6a020c12e300f2af8','984bae4720b7460d9cc138ff21e4da34',NULL,'Mention the variance.');
INSERT INTO "comment" VALUES('0445ee814a92492eb9b8d49a4a7beb79','3da24ef040f84c4689b32ba46f9c19c0','7e4593bd3cff4b3298d165cf34a3e293','Does n count the new sample already?',NULL);
INSERT INTO "comment" VALUES('b8aabb271910490e9ff6fe2940f4e276','3da24ef040f84c4689b32ba46f9c19c0','984bae4720b7460d9cc138ff21e4da34',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('c2be051c5b4e4f7a8d6262e70fc5c689','ac683cbc51dc42f6a020c12e300f2af8','232d5275650e4fc8ab20d4edab86bd3b',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('7ca007fdeaae43f292f025914631c577','ac683cbc51dc42f6a020c12e300f2af8','96b7071c20134bc3a307db5ecd333e84',NULL,2.5,NULL,0);
INSERT INTO "grade" VALUES('111172a5811046e5a524aa754490f92f','3da24ef040f84c4689b32ba46f9c19c0','232d5275650e4fc8ab20d4edab86bd3b',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('604f8d9e55f7444eb5413247d0428eb0','3da24ef040f84c4689b32ba46f9c19c0','96b7071c20134bc3a307db5ecd333e84',NULL,NULL,NULL,1);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('232d5275650e4fc8ab20d4edab86bd3b',2.0,'code');
INSERT INTO "grade_cells" VALUES('96b7071c20134bc3a307db5ecd333e84',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('b80ec5c9eab440fe989acee9c1e33cbf','means','662ae55fa4c246f3a07187c610575452','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('7e4593bd3cff4b3298d165cf34a3e293');
INSERT INTO "solution_cells" VALUES('984bae4720b7460d9cc138ff21e4da34');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('d48596322c7d40a988adf915a5a95ae9','answer-update_mean','code',0,'def update_mean(mean: float, sample: float, n: int) -> float:
    """Return the mean of n samples, given the mean of the first n − 1 and the last sample."""
    # YOUR CODE HERE
    raise NotImplementedError()','d07c452ccd66c4fc7abd166ff9f594ff','b80ec5c9eab440fe989acee9c1e33cbf');
INSERT INTO "source_cell" VALUES('ebe16c44d91e499d8564d80db506684b','check-update_mean','code',1,'check(update_mean)
### BEGIN HIDDEN TESTS
from bellmark.platforms import hidden_tests

hidden_tests()
### END HIDDEN TESTS','27484d1b3ad77c293945be40402067f5','b80ec5c9eab440fe989acee9c1e33cbf');
INSERT INTO "source_cell" VALUES('70ba666183ac4ec582b6724d05d73671','written-why','markdown',0,'*Write your answer here.*','f736e22089fead73d9276e2f0602655f','b80ec5c9eab440fe989acee9c1e33cbf');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ada',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('ben',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('7620495bb6f648f6a9a7d6dea1a48595','662ae55fa4c246f3a07187c610575452','ada',NULL,NULL);
INSERT INTO "submitted_assignment" VALUES('e3cbc8c010c74f95a5b2f96d2b6d2b83','662ae55fa4c246f3a07187c610575452','ben',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('ac683cbc51dc42f6a020c12e300f2af8','7620495bb6f648f6a9a7d6dea1a48595','b80ec5c9eab440fe989acee9c1e33cbf',0,NULL);
INSERT INTO "submitted_notebook" VALUES('3da24ef040f84c4689b32ba46f9c19c0','e3cbc8c010c74f95a5b2f96d2b6d2b83','b80ec5c9eab440fe989acee9c1e33cbf',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;