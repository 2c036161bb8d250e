/** Makes Java classes for a plan's rows and programs, with Janino. */
@NullMarked
package dev.apus.internal.sql.code;

import org.jspecify.annotations.NullMarked;
