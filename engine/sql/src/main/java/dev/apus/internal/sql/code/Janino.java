package dev.apus.internal.sql.code;

import dev.apus.ApusException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles generated classes. Each can see those of the rows. */
final class Janino {
  private static final Map<String, Class<?>> SHARED = new ConcurrentHashMap<>();

  private static final ClassLoader PARENT =
      new ClassLoader(Janino.class.getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
          Class<?> shared = SHARED.get(name);
          return shared != null ? shared : super.loadClass(name, resolve);
        }
      };

  private Janino() {}

  static Class<?> compile(String name, String source) {
    SimpleCompiler compiler = new SimpleCompiler();
    compiler.setParentClassLoader(PARENT);
    try {
      compiler.cook(source);
      return compiler.getClassLoader().loadClass(name);
    } catch (InternalCompilerException e) {
      throw new ApusException(
          "A step of the query is too large to compile. Select fewer columns, or split the query in two.",
          e);
    } catch (CompileException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot compile:\n" + source, e);
    }
  }

  /** Compiles a class that later ones may name. */
  static Class<?> compileShared(String name, String source) {
    Class<?> compiled = compile(name, source);
    SHARED.put(name, compiled);
    return compiled;
  }

  static String importOf(Class<?> type) {
    return "import " + type.getName() + ";\n";
  }
}
