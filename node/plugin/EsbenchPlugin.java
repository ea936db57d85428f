package esbench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.cn.smart.HMMChineseTokenizer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.elasticsearch.cluster.metadata.IndexNameExpressionResolver;
import org.elasticsearch.cluster.node.DiscoveryNodes;
import org.elasticsearch.common.io.stream.NamedWriteableRegistry;
import org.elasticsearch.common.settings.ClusterSettings;
import org.elasticsearch.common.settings.IndexScopedSettings;
import org.elasticsearch.common.settings.Settings;
import org.elasticsearch.common.settings.SettingsFilter;
import org.elasticsearch.features.NodeFeature;
import org.elasticsearch.index.analysis.TokenFilterFactory;
import org.elasticsearch.index.analysis.TokenizerFactory;
import org.elasticsearch.indices.analysis.AnalysisModule.AnalysisProvider;
import org.elasticsearch.lucene.analysis.miscellaneous.DisableGraphAttribute;
import org.elasticsearch.plugins.ActionPlugin;
import org.elasticsearch.plugins.AnalysisPlugin;
import org.elasticsearch.plugins.Plugin;
import org.elasticsearch.rest.RestController;
import org.elasticsearch.rest.RestHandler;
import org.wltea.analyzer.cfg.DefaultConfig;
import org.wltea.analyzer.lucene.IKTokenizer;

/** What the Maven build of the server lacks, under the names of a stock server, so that one mapping fits both. */
public class EsbenchPlugin extends Plugin implements AnalysisPlugin, ActionPlugin {
    private static final Map<String, Integer> SCRIPTS = Map.of(
        "han", CJKBigramFilter.HAN,
        "hiragana", CJKBigramFilter.HIRAGANA,
        "katakana", CJKBigramFilter.KATAKANA,
        "hangul", CJKBigramFilter.HANGUL);

    @Override
    public Map<String, AnalysisProvider<TokenizerFactory>> getTokenizers() {
        return Map.of(
            "ik_smart", tokenizer(() -> ik(true)),
            "ik_max_word", tokenizer(() -> ik(false)),
            "smartcn_tokenizer", tokenizer(HMMChineseTokenizer::new));
    }

    @Override
    public Map<String, AnalysisProvider<TokenFilterFactory>> getTokenFilters() {
        return Map.of(
            "cjk_bigram", filter(EsbenchPlugin::bigrams),
            "cjk_width", filter(settings -> CJKWidthFilter::new),
            "porter_stem", filter(settings -> PorterStemFilter::new));
    }

    @Override
    public List<RestHandler> getRestHandlers(
            Settings settings, NamedWriteableRegistry registry, RestController controller,
            ClusterSettings clusterSettings, IndexScopedSettings indexSettings, SettingsFilter filter,
            IndexNameExpressionResolver resolver, Supplier<DiscoveryNodes> nodes, Predicate<NodeFeature> features) {
        return List.of(new RootHandler(settings));
    }

    private static Tokenizer ik(boolean smart) {
        // This port's stop list holds technical words, such as "serial" and "light", which the stock plugin keeps.
        DefaultConfig config = new DefaultConfig() {
            @Override
            public List<String> getExtStopWordDictionarys() {
                return List.of();
            }
        };
        config.setUseSmart(smart);
        return new IKTokenizer(config);
    }

    private static UnaryOperator<TokenStream> bigrams(Settings settings) {
        boolean unigrams = settings.getAsBoolean("output_unigrams", false);
        List<String> ignored = settings.getAsList("ignored_scripts");
        int scripts = SCRIPTS.keySet().stream().filter(name -> !ignored.contains(name)).mapToInt(SCRIPTS::get).sum();
        return input -> {
            TokenStream output = new CJKBigramFilter(input, scripts, unigrams);
            if (unigrams) {
                // Read as a graph, overlapping unigrams and bigrams give a query exponentially many paths.
                output.addAttribute(DisableGraphAttribute.class);
            }
            return output;
        };
    }

    private static AnalysisProvider<TokenizerFactory> tokenizer(Supplier<Tokenizer> create) {
        return (index, environment, name, settings) -> TokenizerFactory.newFactory(name, create);
    }

    private static AnalysisProvider<TokenFilterFactory> filter(Function<Settings, UnaryOperator<TokenStream>> configure) {
        return (index, environment, name, settings) -> new Filter(name, configure.apply(settings));
    }

    private record Filter(String name, UnaryOperator<TokenStream> wrap) implements TokenFilterFactory {
        @Override
        public TokenStream create(TokenStream input) {
            return wrap.apply(input);
        }
    }
}
