/** What a subtask's ledger records hold. */
@NullMarked
package dev.apus.internal.execution.commit;

import org.jspecify.annotations.NullMarked;
