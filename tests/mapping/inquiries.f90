! The mapping inquiries, on four ranks.
! PROCS: 4
! FLAGS: -O0
! OUTPUT: machine 4 4 4 4
! OUTPUT: a alignment 1 1 / 10 20 / 1 1 / 1 2 / T F 1
! OUTPUT: a template 2 / 1 0 / 10 19 / NORMAL NORMAL / 1 2 / 4 F
! OUTPUT: a distribution BLOCK CYCLIC / 5 3 / 2 / 2 2 / 1 0 / 2 0
! OUTPUT: edge alignment 20 0 / 2 0 / -2 0 / 2 0 / F F 2
! OUTPUT: edge template 2 / 1 0 / 10 19 / REPLICATED NORMAL / 2 1 / 4 F
! OUTPUT: edge distribution BLOCK CYCLIC / 5 3 / 2 / 2 2 / 0 0 / 0 0
! OUTPUT: section alignment 2 4 / 10 6 / 4 1 / 1 2 / F F 1
! OUTPUT: section template 2 / 1 0 / 10 19 / NORMAL NORMAL / 1 2 / 4 F
! OUTPUT: section distribution BLOCK CYCLIC / 5 3 / 2 / 2 2 / 1 0 / 2 0
! OUTPUT: prescribed alignment 1 1 / 10 20 / 1 1 / 1 2 / T F 1
! OUTPUT: prescribed template 2 / 1 1 / 10 20 / NORMAL NORMAL / 1 2 / 1 F
! OUTPUT: prescribed distribution COLLAPSED BLOCK / 0 5 / 1 / 4 0 / 0 0 / 0 0
! OUTPUT: moved alignment 1 1 / 8 3 / 1 1 / 1 2 / T T 1
! OUTPUT: moved template 2 / 1 1 / 8 3 / NORMAL NORMAL / 1 2 / 1 T
! OUTPUT: moved distribution GEN_BLOCK COLLAPSED / 0 0 / 1 / 4 0 / 0 0 / 0 0
! OUTPUT: maps 1 2 2 2 2 4 4 4 / 1 4 0 3
! OUTPUT: subset 4 2 -2 / 2
! OUTPUT: column SINGLE 7 vector 2 scalar SINGLE REPLICATED 2
! OUTPUT: plain COLLAPSED 0 4
! OUTPUT: subgrid 0 / 1 6 1 6 / 5 10 5 10 / 1
program inquiries
  use hpf_library
  implicit none
  real :: a(10,0:19), edge(10,3), v(10), s, d(8,3), half(9), plain(5)
!HPF$ PROCESSORS p(2,2), line(NUMBER_OF_PROCESSORS())
!HPF$ DISTRIBUTE a(BLOCK,CYCLIC(3)) ONTO p
!HPF$ SHADOW a(1:2,0)
!HPF$ ALIGN edge(:,*) WITH a(*,19:1:-2)
!HPF$ ALIGN v(i) WITH a(i,*)
!HPF$ ALIGN WITH a(3,*) :: s
!HPF$ DYNAMIC, DISTRIBUTE (*,BLOCK) :: d
!HPF$ DISTRIBUTE half(BLOCK) ONTO line(4:1:-2)
  character(10) :: kinds(2), more(2)
  integer :: owners(8), counts(4), first(2), last(2), step(2), n, m, lb(4), ub(4), both(4,2)

  print '(a,4(1x,i0))', 'machine', number_of_processors(), processors_shape(), &
       active_num_procs(), active_procs_shape()
  call show('a', a)
  call show('edge', edge)
  call show('section', a(2::4,3:5))
  call prescribed(a)
!HPF$ REDISTRIBUTE d(GEN_BLOCK((/ 1, 4, 0, 3 /)),*)
  call show('moved', d)
  call hpf_map_array(d, 1, owners)
  call hpf_number_mapped(d, 1, counts)
  print '(a,8(1x,i0)," /",4(1x,i0))', 'maps', owners, counts
  call hpf_distribution(half, plb=first, pub=last, pstride=step, processors_shape=counts)
  print '(a,3(1x,i0)," / ",i0)', 'subset', first(1), last(1), step(1), counts(1)
  call hpf_template(a(:,7), axis_type=kinds, axis_info=first)
  call hpf_alignment(v, ncopies=n)
  call hpf_template(s, axis_type=more, axis_info=last)
  print '(2(a,1x),i0,a,i0,a,2(a,1x),i0)', 'column', trim(kinds(2)), first(2), ' vector ', n, &
       ' scalar ', trim(more(1)), trim(more(2)), last(2)
  call hpf_distribution(plain, kinds, processors_rank=n)
  call hpf_alignment(plain, ncopies=m)
  print '(2(a,1x),i0,1x,i0)', 'plain', trim(kinds(1)), n, m
  call hpf_subgrid_info(a, n, 1, lb, ub)
  call hpf_subgrid_info(a, m, lb=both)
  print '(a,i0,2(" /",4(1x,i0))," / ",i0)', 'subgrid ', n, both(:,1), ub, m
contains
  subroutine prescribed(x)
    real :: x(:,:)
!HPF$ DISTRIBUTE x(*,BLOCK)
    call show('prescribed', x)
  end subroutine

  subroutine show(name, x)
    character(*) :: name
    real :: x(:,:)
!HPF$ INHERIT x
    integer, dimension(2) :: lb, ub, stride, axes, info, shape, low, high
    integer :: rank, copies, count
    logical :: identity, dynamic
    character(10) :: kinds(2)
    call hpf_alignment(x, lb, ub, stride, axes, identity, dynamic, copies)
    print '(2a,4(2(1x,i0)," /"),2l2,1x,i0)', name, ' alignment', lb, ub, stride, axes, identity, &
         dynamic, copies
    call hpf_template(x, rank, lb, ub, kinds, info, count, dynamic)
    print '(2a,i0,2(" /",2(1x,i0))," /",2(1x,a)," /",2(1x,i0)," / ",i0,l2)', name, ' template ', &
         rank, lb, ub, trim(kinds(1)), trim(kinds(2)), info, count, dynamic
    shape = 0
    call hpf_distribution(x, kinds, info, rank, shape, low_shadow=low, high_shadow=high)
    print '(2a,2(1x,a)," /",2(1x,i0)," / ",i0,3(" /",2(1x,i0)))', name, ' distribution', &
         trim(kinds(1)), trim(kinds(2)), info, rank, shape, low, high
  end subroutine
end program
