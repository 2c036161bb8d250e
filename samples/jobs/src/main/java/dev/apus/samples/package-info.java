/** Small, complete jobs to copy from. They use only the public API. */
@NullMarked
package dev.apus.samples;

import org.jspecify.annotations.NullMarked;
