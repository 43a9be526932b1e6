-- What a job's date loop has made of one day for one account. The id is the calendar's, the day and
-- the account's, so that one range of the key holds some months.
create table calendar_day (
  id varchar(42) not null primary key,
  minutes int not null,
  failed boolean not null,
  first_run varchar(20) not null,
  outcomes longtext not null
) ${table_options};

create table calendar_account (
  id varchar(32) not null primary key,
  workspace varchar(64) not null,
  content longtext not null,
  earliest varchar(32) not null,
  latest varchar(32) not null,
  first_run varchar(20) not null,
  planned bigint not null
) ${table_options};

-- The runs whose days are not in those tables yet.
create table calendar_backlog (
  id varchar(20) not null primary key
) ${table_options};
insert into calendar_backlog (id)
  select distinct substring(id, 1, 20) from loop_page where content like '%"days":[%';

drop index iteration_by_day on iteration;

alter table run add column redo longtext;
