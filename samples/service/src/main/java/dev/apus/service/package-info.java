/** A small HTTP service with Apus inside it. */
@NullMarked
package dev.apus.service;

import org.jspecify.annotations.NullMarked;
