/** SQL over a pipeline's streams and tables. Begin with {@link dev.apus.sql.Sql}. */
@NullMarked
package dev.apus.sql;

import org.jspecify.annotations.NullMarked;
