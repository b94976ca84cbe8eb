program directives
  implicit none
  real, dimension(8, 8) :: a, b, c, d, e, f, g, h, u, v
  real :: big(9), s
  real, target :: t(8)
  integer :: i
!HPF$ PROCESSORS line(4)
!HPF$ TEMPLATE grid(8, 8)
  ! ERROR: 'a' has rank 2, but the format list has length 1
!HPF$ DISTRIBUTE a(BLOCK)
  ! ERROR: expected BLOCK, CYCLIC
!HPF$ DISTRIBUTE b(BLOK, *)
  ! ERROR: 'c' is distributed in 2 dimensions, but these processors have rank 1
!HPF$ DISTRIBUTE c(BLOCK, BLOCK) ONTO line
  ! ERROR: MULTI must be on two or more dimensions
!HPF$ DISTRIBUTE d(MULTI, BLOCK)
  ! ERROR: a block size must be positive
!HPF$ DISTRIBUTE grid(CYCLIC(0), *)
  ! ERROR: 'nothing' is not a declared variable or template
!HPF$ DISTRIBUTE nothing(BLOCK)
  ! ERROR: 'a' is already mapped
!HPF$ ALIGN a(i, j) WITH grid(i, j)
  ! ERROR: an align subscript must be linear in 'i'
!HPF$ ALIGN e(i, j) WITH grid(i * i, j)
  ! ERROR: the align dummy 'i' can occur in only one subscript
!HPF$ ALIGN f(i, j) WITH grid(i, i)
  ! ERROR: an align subscript can use only one align dummy
!HPF$ ALIGN g(i, j) WITH grid(i + j, 1)
  ! ERROR: dimension 1 of 'big' does not fit inside 'grid'
!HPF$ ALIGN big(i) WITH grid(i, 1)
  ! ERROR: 'u' is ultimately aligned with itself
!HPF$ ALIGN u(i, j) WITH v(i, j)
!HPF$ ALIGN v(i, j) WITH u(i, j)
  ! ERROR: the list of widths has length 1
!HPF$ SHADOW h(1)
  ! ERROR: 'h' is not a dummy argument
!HPF$ INHERIT h
  ! WARNING: 't' is replicated, because a SEQUENCE directive names it
!HPF$ DISTRIBUTE t(BLOCK)
!HPF$ SEQUENCE t
  ! ERROR: unknown HPF directive
!HPF$ DISTRIBUT h(BLOCK, *)

  ! ERROR: INDEPENDENT must come directly before a counted DO
!HPF$ INDEPENDENT
  s = 0
  ! ERROR: 'w' is not declared
!HPF$ INDEPENDENT, NEW(w)
  do i = 1, 8
  end do
  ! ERROR: 's' cannot be both NEW and a REDUCTION variable
!HPF$ INDEPENDENT, NEW(s), REDUCTION(s)
  do i = 1, 8
    ! ERROR: 'a' has rank 2, but the list has length 1
!HPF$ ON HOME(a(i))
    s = s + 1
  end do
  ! ERROR: 's' is REAL(4), which this reduction cannot combine
!HPF$ INDEPENDENT, REDUCTION(.AND.: s)
  do i = 1, 8
  end do
  ! ERROR: no directive with BEGIN is open
!HPF$ END ON
  ! ERROR: this directive cannot follow an executable statement
!HPF$ TEMPLATE late(3)
end program

subroutine remappings
  use hpf_local_library
  implicit none
  real :: a(8), b(8,8), most
  integer :: i
!HPF$ PROCESSORS p(4)
!HPF$ TEMPLATE, DYNAMIC :: t(8)
!HPF$ DYNAMIC b
  ! ERROR: 'b' has rank 2, but the format list has length 1
!HPF$ RANGE b (BLOCK, *), (CYCLIC)
  ! ERROR: expected BLOCK, CYCLIC, GEN_BLOCK, INDIRECT, MULTI, ALL or '*'
!HPF$ RANGE t (ANY)
  ! ERROR: no such COMMON block
!HPF$ SEQUENCE /nowhere/
  ! ERROR: 'a' is not DYNAMIC
!HPF$ REDISTRIBUTE a(CYCLIC)
  ! ERROR: a template cannot be realigned
!HPF$ REALIGN t(i) WITH a(i)
  ! ERROR: this is outside the bounds of 'p'
!HPF$ REDISTRIBUTE t(BLOCK) ONTO p(3:5)
  ! ERROR: expected a name that ASYNCID declares
!HPF$ ASYNCWAIT (ID=a)
!HPF$ TASK_REGION
  ! ERROR: this END does not match the directive on line
!HPF$ END ON
  ! ERROR: only FIRSTMAX, FIRSTMIN, LASTMAX and LASTMIN take locations
!HPF$ INDEPENDENT, REDUCTION(MAX: most/a/)
  do i = 1, 8
  end do
  ! ERROR: 'local_lindex' needs the argument 'dim'
  print *, local_lindex(a)
end subroutine

subroutine misused_id
!HPF$ ASYNCID moving
  ! ERROR: 'moving' is an ASYNCID, not a variable
  print *, moving
end subroutine

! ERROR: not supported: an EXTRINSIC procedure of this kind
extrinsic(cobol) subroutine strange
end subroutine
