#include <stdio.h>
#include <stdlib.h>
#include "core/oracle/worker.h"
#include "mutators/mutate.h"
#include "mutators/tasks/grammar_walk.h"
#include "mutators/spirv/mutations/mutations.h"
#include "core/oracle/equivalence.h"
#include "core/base/file.h"
int main(int c, char **v) {
  int task = atoi(v[1]), n = atoi(v[2]); (void)c;
  wr_worker *w = wr_worker_create(&(wr_worker_settings){0});
  wr_mutation_settings s={0};
  for (int i = 0; i < n; i++) { WR_SCOPED_ARENA(a); wr_random r = wr_random_from_seed(i);
    wr_case *k;
    if (task==0) { k=wr_generate_case(&a,&r,&s,0,0); wr_case*d=wr_generate_case(&a,&r,&s,0,0);
      wr_module*m=wr_module_parse(&a,wr_case_words(k),NULL);
      wr_tool_request q=wr_case_tool_request(&a,k,WR_TOOL_VALIDATOR);
      if (wr_toolchain_run(&a,&(wr_toolchain){0},&q).status) continue;
      for(int j=0;j<12;j++){ size_t x=wr_random_below(&r,wr_mutation_count+2); const wr_mutation*u=x<wr_mutation_count?&wr_mutations[x]:NULL;
        wr_equivalence*e=u&&u->keeps_meaning?wr_equivalence_prepare(&a,wr_case_clone(&a,k)):NULL;
        if(!(u?wr_mutation_apply(u,m,&r):wr_splice_modules(m,&r,wr_module_parse(&a,wr_case_words(d),NULL))))continue;
        q.module=wr_module_write(&a,m); wr_tool_result t=wr_toolchain_run(&a,&(wr_toolchain){0},&q);
        if(t.status){printf("%s: %s\n",u?u->name:"cross",wr_verdict_generalize(&a,t.log));break;}
        wr_verdict*y=e?wr_equivalence_check(&a,e,q.module,(wr_strings){0}):NULL;
        if(y&&wr_verdict_is_finding(y)){printf("MEANING %s %d: %s\n",u->name,i,y->reason); wr_file_write(wr_arena_format(&a,"/tmp/mutator/b%d.spv",i),wr_case_shader(k),NULL);wr_file_write(wr_arena_format(&a,"/tmp/mutator/a%d.spv",i),wr_words_as_bytes(q.module),NULL);} else puts("fine");
        wr_case_set_words(k,q.module);}
      continue; }
    if (task > 10) { k = wr_case_create(&a); k->task = task-10; const char *e; wr_module *m = wr_grammar_skeleton(&a,&r,&e); k->target_env=(char*)e; wr_grammar_add_instruction(m,&r); wr_case_set_words(k, wr_module_write(&a,m)); }
    else {k = wr_generate_case(&a,&r,&s,task,0); for (int j=0;j<i%4;j++) k=wr_mutate_case(&a,&r,&s,k);}
    wr_verdict *d = wr_worker_judge(&a, w, k);
    if (*d->key) wr_file_write(wr_arena_format(&a,"/tmp/mutator/f%d-%d.case",task,i),wr_case_encode(&a,k),NULL);
    printf("%d %s%s\n", d->outcome, *d->key?d->key:d->reason, *d->key?wr_arena_format(&a," @%d",i):""); }
}
