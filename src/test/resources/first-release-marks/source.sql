create table orders (id integer primary key, changed timestamp, amount decimal(9,2), note text);
insert into orders values (1, '2024-03-01 09:00:00', 1.50, 'a'), (2, '2024-03-01 09:00:10', 2, null), (3, '2024-03-01 09:00:10', 3.25, 'c'), (4, null, 4, 'd');
create table bookings (id integer primary key, changed timestamp);
insert into bookings values (1, '2024-03-01 09:00:00'), (2, '2099-01-01 00:00:00')
