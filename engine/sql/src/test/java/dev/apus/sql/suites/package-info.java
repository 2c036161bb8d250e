/** Checks the answers of SQL through its public API, against references that are not Apus. */
@NullMarked
package dev.apus.sql.suites;

import org.jspecify.annotations.NullMarked;
