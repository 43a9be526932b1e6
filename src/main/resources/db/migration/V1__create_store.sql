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
  cron varchar(200),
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
