package dev.apus.spring;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyedStateView;
import dev.apus.TableView;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.AutowireCandidateResolver;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;
import org.springframework.core.ResolvableType;

/**
 * Gives Spring the value for each field or parameter that asks for a job or a handle. Those cannot
 * be beans, since only the finished pipelines tell which there are. All else is left to the
 * resolver that was there, whose class this extends because Spring replaces any that does not.
 */
final class HandleResolver extends ContextAnnotationAutowireCandidateResolver {
  private static final Set<Class<?>> KINDS =
      Set.of(Job.class, Inbox.class, TableView.class, KeyedStateView.class);

  private final DefaultListableBeanFactory beans;
  private final AutowireCandidateResolver former;

  private HandleResolver(DefaultListableBeanFactory beans) {
    this.beans = beans;
    former = beans.getAutowireCandidateResolver();
  }

  static void installIn(DefaultListableBeanFactory beans) {
    beans.setAutowireCandidateResolver(new HandleResolver(beans));
  }

  @Override
  public @Nullable Object getSuggestedValue(DependencyDescriptor point) {
    Object suggested = former.getSuggestedValue(point);
    if (suggested != null) {
      return suggested;
    }
    ResolvableType type = point.getResolvableType();
    if (KINDS.contains(type.toClass()) && !hasBeanFor(point, type)) {
      return new HandleChoice(point, pipelines().injectables())
          .choose(isRequired(point))
          .orElse(null);
    }
    if (type.toClass() == List.class
        && type.resolveGeneric(0) == Job.class
        && !hasBeanFor(point, type)) {
      return pipelines().jobs().stream().map(ManagedJob::deferred).toList();
    }
    return null;
  }

  /** A bean of the application's own, such as a mock, comes first. It cannot be made of itself. */
  private boolean hasBeanFor(DependencyDescriptor point, ResolvableType type) {
    return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type))
        .anyMatch(
            name -> !beans.isCurrentlyInCreation(name) && beans.isAutowireCandidate(name, point));
  }

  private PipelineBeans pipelines() {
    return beans.getBean(PipelineBeans.class);
  }

  @Override
  public boolean isAutowireCandidate(BeanDefinitionHolder bean, DependencyDescriptor point) {
    return former.isAutowireCandidate(bean, point);
  }

  @Override
  public boolean isRequired(DependencyDescriptor point) {
    return former.isRequired(point);
  }

  @Override
  public boolean hasQualifier(DependencyDescriptor point) {
    return former.hasQualifier(point);
  }

  @Override
  public @Nullable String getSuggestedName(DependencyDescriptor point) {
    return former.getSuggestedName(point);
  }

  @Override
  public @Nullable Object getLazyResolutionProxyIfNecessary(
      DependencyDescriptor point, @Nullable String bean) {
    return former.getLazyResolutionProxyIfNecessary(point, bean);
  }

  @Override
  public @Nullable Class<?> getLazyResolutionProxyClass(
      DependencyDescriptor point, @Nullable String bean) {
    return former.getLazyResolutionProxyClass(point, bean);
  }

  @Override
  public AutowireCandidateResolver cloneIfNecessary() {
    return former.cloneIfNecessary();
  }
}
