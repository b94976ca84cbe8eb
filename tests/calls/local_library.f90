! The global inquiries in local code, and the F77_ library, as rank 2 of 4 sees them.
! PROCS: 4
! FLAGS: -O0
! OUTPUT: local 3 1 / 21 4 / 2 1 / 1 2 / 2 NORMAL CYCLIC 4
! OUTPUT: f77 3 21 2 1 / 2 1 22 NORMAL / CYCLIC 4 2 2 2
! OUTPUT: sizes 40 10 / 3 1 / 1 3 5 / 2 4 5
! OUTPUT: indices 5 3 / 2 1 F 1 1 / 1 2 / 1
program local_library
  implicit none
  integer :: a(10,4)
!HPF$ PROCESSORS p(2,2)
!HPF$ TEMPLATE t(22,4)
!HPF$ DISTRIBUTE t(CYCLIC(4),BLOCK) ONTO p
!HPF$ ALIGN a(i,j) WITH t(2*i+1,j)
  interface
    extrinsic(f77_local) subroutine old(x)
      integer, pass_by('hpf_handle') :: x(:,:)
    end subroutine
  end interface
  call new(a)
  call old(a)
contains
  extrinsic(hpf_local) subroutine new(x)
    use hpf_local_library
    integer :: x(:,:), lb(2), ub(2), stride(2), axes(2), rank, info(2)
    character(10) :: kinds(2), formats(2)
    call global_alignment(x, lb, ub, stride, axes)
    call global_template(x, rank, axis_type=kinds)
    call global_distribution(x, formats, info)
    if (my_processor() == 2) print '(a,4(2(1x,i0)," /"),1x,i0,2(1x,a),1x,i0)', 'local', lb, ub, &
         stride, axes, rank, trim(kinds(1)), trim(formats(1)), info(1)
  end subroutine
end program

subroutine old(x)
  integer x(*), lb(2), ub(2), step(2), axes(2), info(2), shape(2), first(9), last(9), at(2)
  integer global(2), holders(4), rank, copies, total
  logical same, dynamic, here
  character*10 kinds(2), formats(2)
  call f77_my_processor(me)
  if (me /= 2) return
  call f77_global_alignment(x, first, last, step, axes, same, dynamic, copies)
  call f77_global_template(x, rank, lb, ub, kinds, info, n, dynamic)
  call f77_global_distribution(x, formats, info, n, shape)
  print '(a,4(1x,i0)," /",3(1x,i0),1x,a," / ",a,4(1x,i0))', 'f77', first(1), last(1), step(1), &
       axes(1), rank, lb(1), ub(1), trim(kinds(1)), trim(formats(1)), info(1), n, shape
  call f77_global_size(total, x, -1)
  call f77_global_size(n, x, 1)
  call f77_local_blkcnt(at, x, -1, 3)
  call f77_local_lindex(first, x, 1, 3)
  call f77_local_uindex(last, x, 1, 3)
  print '(a,2(2(1x,i0)," /"),3(1x,i0)," /",3(1x,i0))', 'sizes', total, n, at, first(:3), last(:3)
  call f77_local_to_global(x, [3, 1], global)
  call f77_global_to_local(x, [3, 1], at, here, copies, holders)
  call f77_physical_to_abstract(x, me, shape)
  call f77_abstract_to_physical(x, [2, 1], n)
  print '(a,2(1x,i0)," /",2(1x,i0),l2,2(1x,i0)," /",2(1x,i0)," / ",i0)', 'indices', global, at, here, &
       copies, holders(1), shape, n
end subroutine
