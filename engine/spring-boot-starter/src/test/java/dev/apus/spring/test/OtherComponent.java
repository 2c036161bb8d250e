package dev.apus.spring.test;

import org.springframework.stereotype.Component;

/** A slice leaves it out. */
@Component
class OtherComponent {}
