package dev.ladle.data;

/** Which comes first in a date such as 01/02/2024. */
public enum DayOrder {
  DAY_FIRST,
  MONTH_FIRST
}
