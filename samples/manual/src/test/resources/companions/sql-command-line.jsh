import dev.apus.console.*;
import dev.apus.sqlconsole.*;

String[] arguments;
