/** Actor systems, and joining a cluster. */
@NullMarked
package dev.apus.internal.drivers.cluster;

import org.jspecify.annotations.NullMarked;
