-- For H2 in its MariaDB mode, and for MariaDB. Times are milliseconds since 1970, ids sort by the
-- time at which they were made, and the table options make MariaDB compare text exactly, as H2 does.

create table setting (
  name varchar(64) not null primary key,
  content varchar(1000) not null
) ${table_options};

create table workspace (
  name varchar(64) not null primary key,
  zone varchar(64) not null,
  keep_days int not null,
  edition bigint not null
) ${table_options};

create table account (
  name varchar(190) not null primary key,
  password_hash varchar(100),
  oidc_subject varchar(32),
  administrator boolean not null
) ${table_options};

create table member (
  id varchar(20) not null primary key,
  workspace varchar(64) not null,
  account varchar(190) not null,
  role varchar(16) not null
) ${table_options};
create unique index member_once on member (workspace, account);
create index member_by_account on member (account);

create table credential (
  id varchar(20) not null primary key,
  digest varchar(32) not null,
  kind varchar(16) not null,
  account varchar(190) not null,
  label varchar(100) not null,
  workspace varchar(64),
  role varchar(16) not null,
  created bigint not null,
  expires bigint,
  last_used bigint
) ${table_options};
create unique index credential_by_digest on credential (digest);
create index credential_by_account on credential (account);

create table audit (
  id varchar(20) not null primary key,
  workspace varchar(64) not null,
  happened bigint not null,
  account varchar(190) not null,
  action varchar(40) not null,
  subject varchar(1000) not null
) ${table_options};
create index audit_newest on audit (workspace, id desc);

create table definition (
  id varchar(20) not null primary key,
  workspace varchar(64) not null,
  name varchar(190) not null,
  job boolean not null,
  description varchar(1000) not null,
  revision int not null,
  saved bigint not null,
  author varchar(190) not null,
  cron varchar(1000),
  zone varchar(64),
  overlap varchar(16),
  catch_up varchar(16),
  next_due bigint
) ${table_options};
create unique index definition_by_name on definition (workspace, name);
create index definition_by_due on definition (next_due);

-- A revision with no yaml marks a deletion.
create table revision (
  id varchar(20) not null primary key,
  workspace varchar(64) not null,
  name varchar(190) not null,
  number int not null,
  edition bigint not null,
  yaml longtext,
  saved bigint not null,
  author varchar(190) not null
) ${table_options};
create unique index revision_by_number on revision (workspace, name, number desc);

create table connection (
  id varchar(20) not null primary key,
  workspace varchar(64) not null,
  name varchar(190) not null,
  settings longtext not null,
  secrets longtext not null,
  saved bigint not null,
  author varchar(190) not null
) ${table_options};
create unique index connection_by_name on connection (workspace, name);

-- A run's journal and log are files in the home folder. The tables after this one are a view of
-- the journal, and "recorded" counts the events that they show.
create table run (
  id varchar(20) not null primary key,
  workspace varchar(64) not null,
  definition varchar(190) not null,
  edition bigint not null,
  status varchar(16) not null,
  cause varchar(16) not null,
  launched_by varchar(190),
  launch_key varchar(32),
  first_run varchar(20) not null,
  retry_of varchar(20),
  zone varchar(64) not null,
  base_time bigint not null,
  created bigint not null,
  started bigint,
  ended bigint,
  error longtext,
  variables longtext not null,
  task_ids longtext not null,
  date_range longtext,
  secrets longtext not null,
  owner varchar(20),
  waits boolean not null,
  cancelling boolean not null,
  recorded bigint not null,
  bad_rows int not null
) ${table_options};
create unique index run_once on run (launch_key);
create index run_newest on run (workspace, id desc);
create index run_by_definition on run (workspace, definition, id desc);
create index run_by_status on run (workspace, status, id desc);
create index run_by_both on run (workspace, definition, status, id desc);
create index run_queue on run (status, id);
create index run_by_first on run (first_run);

-- The ids of a run's parts start with the run's id, and sort by visit and then by number.
create table visit (
  id varchar(40) not null primary key,
  parent varchar(40) not null,
  visit int not null,
  task longtext not null,
  type varchar(64) not null,
  status varchar(16) not null,
  started bigint not null,
  ended bigint,
  attempts int not null,
  detail longtext not null,
  total int,
  running int not null,
  succeeded int not null,
  failed int not null,
  cancelled int not null
) ${table_options};
create index visit_by_parent on visit (parent, visit);

-- Up to 1,000 rows of a loop's table. An iteration gets a row of its own when it starts.
create table loop_page (
  id varchar(40) not null primary key,
  content longtext not null,
  unstarted int not null
) ${table_options};

create table iteration (
  id varchar(40) not null primary key,
  number int not null,
  status varchar(16) not null,
  started bigint not null,
  ended bigint,
  attempts int not null,
  detail longtext not null,
  calendar varchar(48)
) ${table_options};
create index iteration_by_status on iteration (status, id);
create index iteration_by_day on iteration (calendar, id desc);

create table bad_row (
  id varchar(40) not null primary key,
  content longtext not null
) ${table_options};
