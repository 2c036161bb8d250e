/** Taking users' queries to the subtasks that hold the state. */
@NullMarked
package dev.apus.internal.drivers.query;

import org.jspecify.annotations.NullMarked;
