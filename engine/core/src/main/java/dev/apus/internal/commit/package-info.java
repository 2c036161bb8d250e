/** What a subtask's ledger records hold. These types are the stored format. */
@NullMarked
package dev.apus.internal.commit;

import org.jspecify.annotations.NullMarked;
